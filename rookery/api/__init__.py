"""The REST API under /api/v1/. Each module holds the endpoints and serializers of one subject."""
