# From the project's root: docker build -f deploy/Dockerfile -t leitai .
ARG BASE=debian:12-slim

FROM $BASE AS build
WORKDIR /src
COPY . .
# The slim image leaves out most documentation, and keeps the licences that the archive needs.
RUN ./dev package && mkdir /leitai && tar -xf build/leitai-*.tar.gz -C /leitai --strip-components=1

FROM $BASE
# What workers need to build or run your engines, such as "g++ make" or "wine wine64".
ARG EXTRA_PACKAGES=""
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates $EXTRA_PACKAGES \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp leitai \
    && install -d -o leitai -g leitai /data /cache
COPY --from=build /leitai /usr/local
ENV LEITAI_DATA=/data LEITAI_CACHE=/cache
USER 10001:10001
EXPOSE 7464 7465
ENTRYPOINT ["leitai"]
CMD ["--help"]
