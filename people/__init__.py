"""Changes to a person that span every app: claims, merges, erasure and the download of personal data."""
