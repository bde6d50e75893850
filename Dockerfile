# The image for policies/server: `emqx-policy serve`. Kubewarden needs no image, only the module.
FROM rust:1.96-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release

FROM debian:bookworm-slim
COPY --from=build /source/target/release/emqx-policy /usr/local/bin/
USER 65532:65532
EXPOSE 8443
ENTRYPOINT ["emqx-policy"]
