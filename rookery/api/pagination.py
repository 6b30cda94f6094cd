"""How much goes in and out of one request."""

from rest_framework.pagination import PageNumberPagination

LARGEST_BODY = 64_000


class Pages(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200
