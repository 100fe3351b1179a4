# From the project's root: docker build -f deploy/Dockerfile -t leitai .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev build && strip build/leitai build/leitai-xiangqi build/pbrain-leitai

FROM debian:12-slim
# What workers need to build or run your engines, such as "g++ make".
ARG EXTRA_PACKAGES=""
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates libabsl20220623 libarchive13 libcpp-httplib0.11 libfmt9 libgrpc++1.51 \
        libgrpc29 libmimalloc2.0 libprometheus-cpp-core1.0 libprotobuf32 libspdlog1.10 libsqlite3-0 \
        libssl3 libtomlplusplus3 libuchardet0 libutf8proc2 libzstd1 zlib1g $EXTRA_PACKAGES \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp leitai \
    && install -d -o leitai -g leitai /data /cache
COPY --from=build /src/build/leitai /src/build/leitai-xiangqi /src/build/pbrain-leitai /usr/local/bin/
ENV LEITAI_DATA=/data LEITAI_CACHE=/cache
USER 10001:10001
EXPOSE 7464 7465
ENTRYPOINT ["leitai"]
CMD ["--help"]
