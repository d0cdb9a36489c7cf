# A dedicated server. docs/hosting.md says how to run it.

# Debian builds its Python with profile-guided optimisation.
FROM debian:13-slim AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl python3 \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-venv \
    && python3 -m venv /opt/uv \
    && /opt/uv/bin/pip install --no-cache-dir uv==0.14.0
ENV UV_PYTHON=/usr/bin/python3 UV_PROJECT_ENVIRONMENT=/opt/war UV_NO_CACHE=1
WORKDIR /source
# The dependencies come first, so that a change to War does not fetch them again.
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --extra postgres --no-install-project
COPY . .
RUN /opt/uv/bin/uv sync --frozen --no-dev --extra postgres --no-editable

FROM base
# Group 0 is for platforms that pick a user of their own. Each file there is private all the same.
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin war \
    && install --directory --owner war --group 0 --mode 775 /data
COPY --from=build /opt/war /opt/war
# Variables, not flags, so that `docker exec … war admin` has them too.
# /dev/shm can be written to even where the root file system cannot.
ENV PATH=/opt/war/bin:$PATH WAR_BIND=:: WAR_DATA=/data WAR_URL_FILE=/dev/shm/war.url
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8765
# A certificate names the public host, and the check calls the server by its own address.
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD curl --fail --silent --show-error --insecure --noproxy '*' "$(cat "$WAR_URL_FILE")/healthz" || exit 1
ENTRYPOINT ["war"]
CMD ["serve"]
