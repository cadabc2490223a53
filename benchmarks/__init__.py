"""The scripts behind the figures and the screenshots in the docs."""
