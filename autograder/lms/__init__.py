"""What comes from an LMS and goes back to it: downloads, rosters and lateness."""
