# The npm package and the playground.

.PHONY: node-tools npm playground screenshot test-node test-playground lint-node

JS_CARGO_FLAGS := --locked --no-default-features --features js --target $(WASM_TARGET) --target-dir target/js

node-tools: toolchain
	@scripts/tools.sh node npm
	@scripts/wasm-bindgen.sh

js/node_modules/.package-lock.json: js/package-lock.json | node-tools
	cd js && npm ci --no-audit --no-fund

npm: node-tools ## Build the npm package, dist/npm, and pack it into dist
	cargo rustc --lib --crate-type cdylib --profile wasm $(JS_CARGO_FLAGS)
	rm -rf dist/npm
	wasm-bindgen --target web --remove-name-section --out-dir dist/npm target/js/$(WASM_TARGET)/wasm/emqx_policy.wasm
	cp js/package/* LICENSE dist/npm/
	cd dist/npm && npm pkg set version=$(VERSION) && npm pack --silent --pack-destination ..

playground: npm js/node_modules/.package-lock.json ## Build the playground, dist/playground/index.html
	node js/playground/build.js

screenshot: playground
	CHROMIUM=$$(scripts/chromium.sh) node js/playground/screenshot.js

test: test-node test-playground

test-node: npm js/node_modules/.package-lock.json
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner cargo test --test node $(JS_CARGO_FLAGS)
	node --test js/tests/package.test.js

test-playground: playground
	chromium=$$(scripts/chromium.sh) && CHROMIUM=$$chromium node --test js/tests/playground*.test.js

lint: lint-node

# The types that the scripts are checked against are generated with the package.
lint-node: npm js/node_modules/.package-lock.json
	$(CLIPPY) --test node --no-default-features --features js --target $(WASM_TARGET) -- -D warnings
	cd js && npx --no -- tsc && npx --no -- biome ci
