"""One module a format. Most have `recognises` and `read`, which gives the same records as any other."""
