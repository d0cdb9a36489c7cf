# Needs only Python 3.11 or later. If uv is not installed, a private copy goes into .tools.
PYTHON ?= python3
export UV := $(if $(shell command -v uv),uv,.tools/bin/uv)
GET_UV := $(filter .tools/%,$(UV))
RUN := $(UV) run --frozen
NODE_MODULES := $(if $(shell command -v npm),node_modules)
# The benchmarks and the tools are for Linux only.
PORTABLE := protocol server client cli examples
INSTALL_LOWEST := $(UV) pip install --quiet --no-compile-bytecode --python .lowest
LOWEST_TESTS := tests/protocol tests/cli/test_commands.py tests/cli/test_serve.py \
	tests/client/test_saved_state.py tests/client/tui/test_app.py \
	tests/server/network/test_http.py tests/server/network/test_page.py \
	tests/server/room/test_lookalikes.py tests/server/storage/test_postgres_database.py \
	tests/server/cluster/test_failures.py::test_a_room_outlives_its_node \
	tests/reach/test_interfaces.py::test_a_network_hears_only_of_the_hosts_address_on_it

.PHONY: play test test-lowest lint generate bundle bench screenshots

play: $(GET_UV)
	@$(RUN) --no-dev war host $(ARGS)

test: $(GET_UV) $(NODE_MODULES)
	$(RUN) pytest -q -n 3 --dist worksteal $(ARGS)

# A quick subset that uses every dependency, each at exactly its lower bound in pyproject.toml.
# The tools go in first, as some of them would raise a dependency.
test-lowest: $(GET_UV)
	$(UV) venv --quiet --clear .lowest
	sed -nE 's/^ +"([a-z0-9-]+)>=([0-9.]+).*/\1==\2/p' pyproject.toml >.lowest/bounds.txt
	$(INSTALL_LOWEST) --group dev
	$(INSTALL_LOWEST) --constraints .lowest/bounds.txt --editable ".[postgres]"
	.lowest/bin/python -m pytest -q -n 2 --dist worksteal -k "not school" $(LOWEST_TESTS)

lint: $(GET_UV) node_modules
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) mypy --platform win32 --cache-dir .mypy_cache/win32 $(PORTABLE)
	$(RUN) mypy --platform darwin --cache-dir .mypy_cache/darwin $(PORTABLE)
	$(RUN) lint-imports
	npm run --silent check
	@# It exits with 0 after a warning, so any output fails.
	! node_modules/.bin/dockerfile-utils lint Dockerfile 2>&1 | grep .

# Every committed file that is made from others. The catalogue is last, as it fails while a
# sentence lacks a translation.
generate: bundle
	$(RUN) python -m tools.page_types
	$(RUN) python -m tools.schema
	$(RUN) python -m tools.catalogue

bundle: $(GET_UV) node_modules
	$(RUN) python -m tools.bundle

bench: $(GET_UV) bench/throughput/peers/node_modules
	@$(RUN) python -m bench.throughput.compare $(ARGS)

screenshots: $(GET_UV)
	$(RUN) python -m tools.screenshots

# Debian splits venv's installer off into a package that may be missing.
.tools/bin/uv:
	$(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet uv \
		|| $(PYTHON) -m pip install --quiet --upgrade --target .tools uv

node_modules: package-lock.json
	npm ci --silent && touch $@

bench/throughput/peers/node_modules: bench/throughput/peers/package-lock.json
	@cd bench/throughput/peers && npm ci --silent --legacy-peer-deps && touch node_modules
