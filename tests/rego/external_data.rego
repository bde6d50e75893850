# Stands in for Gatekeeper's built-in function, with the answers that `make e2e` records from the real provider.
package emqxpolicy

external_data(request) := data.recorded[input.provider][request.keys[0]] if request.provider == "emqx-policy"
