"""A job reads one file, in steps that any worker may take: open it, read each span, join the spans."""
