"""Making a homework: scaffold, release, verify and bundle."""
