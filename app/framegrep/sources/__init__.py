"""Where videos are: on a disk, in S3 or behind an HTTP address."""
