# One image for each of the five programs, with only that program's dependencies:
#   docker build -f deploy/Dockerfile --target ocr .
FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONUNBUFFERED=1
ENV UNSHELVE_HOME=/data NUMBA_CACHE_DIR=/data/numba
RUN useradd --uid 1000 --create-home unshelve && install -d -o unshelve -m 700 /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["uvicorn", "--factory", "--host", "0.0.0.0", "--port", "8000", "--timeout-keep-alive", "75", "--no-access-log"]

# PyPI's torch for Linux brings several GB of CUDA libraries.
FROM base AS with-torch
RUN pip install --index-url https://download.pytorch.org/whl/cpu "torch>=2.9,<2.14"

FROM base AS gateway
RUN --mount=target=/src pip install "/src[gateway]"
USER unshelve
CMD ["unshelve_gateway.app:create_app"]

FROM with-torch AS ocr
# More Tesseract models, such as "tesseract-ocr-ara tesseract-ocr-grc".
ARG LANGUAGES=""
RUN --mount=target=/src apt-get update \
    && sed 's/#.*//' /src/deploy/packages.txt | xargs apt-get install --yes --no-install-recommends $LANGUAGES \
    && rm -r /var/lib/apt/lists/*
RUN --mount=target=/src pip install "/src[ocr,cpu]"
USER unshelve
CMD ["unshelve_ocr.app:create_app"]

FROM with-torch AS postcorrect
RUN --mount=target=/src pip install "/src[postcorrect,cpu]"
USER unshelve
CMD ["unshelve_postcorrect.app:create_app"]

FROM base AS lexicon
RUN --mount=target=/src pip install "/src[lexicon]"
USER unshelve
CMD ["unshelve_lexicon.app:create_app"]

FROM base AS synth
RUN --mount=target=/src apt-get update \
    && sed 's/#.*//' /src/deploy/fonts.txt | xargs apt-get install --yes --no-install-recommends libfribidi0 \
    && rm -r /var/lib/apt/lists/*
RUN --mount=target=/src pip install "/src[synth]"
USER unshelve
CMD ["unshelve_synth.app:create_app"]
