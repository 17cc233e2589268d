"""What `blocks` needs of the deflate format (RFC 1951) that no library offers."""
