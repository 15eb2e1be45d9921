"""From a user's file to a Transcription: split it into lines of fields, then find the table."""
