.PHONY: header

header:
	cargo run --quiet --package prefabric-header
