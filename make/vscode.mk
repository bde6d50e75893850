# The extension for VS Code.

.PHONY: vscode lint-vscode

VSCODE_TOOLS := js/node_modules/.package-lock.json js/vscode/node_modules/.package-lock.json

js/vscode/node_modules/.package-lock.json: js/vscode/package-lock.json | node-tools
	cd js/vscode && npm ci --no-audit --no-fund --ignore-scripts

vscode: $(VSCODE_TOOLS) ## Build the extension for VS Code, dist/emqx-policy.vsix
	rm -rf dist/vscode && mkdir -p dist/vscode
	js/node_modules/.bin/esbuild js/vscode/extension.ts --bundle --platform=node --external:vscode \
		--log-level=warning --outfile=dist/vscode/extension.cjs
	cp js/vscode/package.json LICENSE dist/vscode/
	cd dist/vscode && npm pkg set version=$(VERSION) && ../../js/vscode/node_modules/.bin/vsce package \
		--no-dependencies --allow-missing-repository --out ../emqx-policy.vsix

test: vscode

lint: lint-vscode

lint-vscode: $(VSCODE_TOOLS)
	js/node_modules/.bin/tsc --project js/vscode
