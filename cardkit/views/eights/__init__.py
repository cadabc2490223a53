"""The Crazy Eights table, and the results of a tournament."""
