FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/rookery && /opt/rookery/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 rookery && install -d -o rookery -m 700 /data && install -d -o rookery /secrets
COPY --from=build /opt/rookery /opt/rookery
ENV PATH=/opt/rookery/bin:$PATH PYTHONUNBUFFERED=1 ROOKERY_DATA_DIR=/data
USER 1000
WORKDIR /data
EXPOSE 8000
CMD ["rookery", "serve", "--bind", "0.0.0.0"]
