"""What the tests and the scripts share."""
