"""What the rules for Bassette and Pharaon run."""
