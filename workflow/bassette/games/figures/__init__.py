"""The figures on Bassette and Pharaon."""
