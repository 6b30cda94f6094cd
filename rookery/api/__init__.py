"""The REST API under /api/v1/. Each module holds the endpoints and serializers of one subject.

The OpenAPI schema publishes each serializer's class name, so do not rename one. It also publishes the
docstrings of endpoints and serializers, even inherited ones, so base classes have comments instead.
"""
