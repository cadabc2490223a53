"""The Crazy Eights table."""
