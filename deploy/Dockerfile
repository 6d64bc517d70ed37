# Two images, built from the repository's root:
#   docker build -f deploy/Dockerfile --target gateway -t driftglass-gateway .
#   docker build -f deploy/Dockerfile --target worker -t driftglass-worker .
# A worker with no CUDA libraries takes --build-arg PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu

FROM python:3.11-slim AS source
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY shared shared
COPY services services
COPY workers workers

FROM source AS gateway-build
RUN python -m venv /opt/driftglass && /opt/driftglass/bin/pip install --no-cache-dir --constraint constraints.txt '.[gateway,s3,study]'

FROM source AS worker-build
ARG PIP_EXTRA_INDEX_URL
RUN python -m venv /opt/driftglass && /opt/driftglass/bin/pip install --no-cache-dir --constraint constraints.txt '.[worker,s3]'

FROM python:3.11-slim AS runtime
RUN useradd --uid 10001 --home-dir /tmp driftglass && install -d -o driftglass /data /models
ENV PATH=/opt/driftglass/bin:$PATH \
    DRIFTGLASS_DATA_DIR=/data \
    DRIFTGLASS_HOST=0.0.0.0 \
    DRIFTGLASS_METRICS_PORT=9100 \
    HF_HOME=/models \
    HF_HUB_DISABLE_PROGRESS_BARS=1
USER 10001
EXPOSE 9100
ENTRYPOINT ["driftglass"]

FROM runtime AS gateway
COPY --from=gateway-build /opt/driftglass /opt/driftglass
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["gateway"]

FROM runtime AS worker
# For the CPU's kernels, which are compiled at start-up for the node that runs them.
USER root
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev && rm -r /var/lib/apt/lists
USER 10001
COPY --from=worker-build /opt/driftglass /opt/driftglass
# Where some clusters mount the GPU's driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
CMD ["worker"]
