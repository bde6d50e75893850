// The package words its advice for the command line tool. This words it for the page, with each control's label in “”.

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/(?:check (?:files )?with|give) `?--flux`?/g, "tick “Flux variables”"],
  [/`?--flux\b`?/g, "“Flux variables”"],
  [/`?--self-contained\b`?/g, "“Self-contained”"],
  [/give `?--broker-version`?, or a whole/g, "fill in “EMQX”, or write a whole"],
  [/give `?--broker-version`?/g, "fill in “EMQX”"],
  [/`?--broker-version\b`?/g, "“EMQX”"],
  [/`(?:emqx-policy )?check --upgrade-broker`/g, "“Upgrade EMQX to”"],
  [/`check --upgrade-operator ([\d.]+)`/g, "“Upgrade operator to” $1"],
  [/run `emqx-policy migrate --to (\w+)`/g, "choose “Migrate to” $1"],
  [/`(?:emqx-policy )?migrate --to (\w+)`/g, "“Migrate to” $1"],
  [/`(?:emqx-policy migrate|--to)`/g, "“Migrate to”"],
  [/`emqx-policy conf check --env`/g, "pasting the setting alone, as an `emqx.conf`,"],
  [/`emqx-policy check` says/g, "its finding says"],
  [/check [^:`]*(?::|`--render` or) `([^`|]+) \| emqx-policy check -`/g, "paste what `$1` prints"],
  [/^setting `operatorVersion`/, "“Operator”"],
  [/^setting `brokerVersion` must be a version in quotes/, "“EMQX” must be a version"],
  [/^option `upgradeOperator`/, "“Upgrade operator to”"],
  [/^option `upgradeBroker`/, "“Upgrade EMQX to”"],
];

/**
 * @param {string} text
 * @returns {string}
 */
export function withoutFlags(text) {
  return REWORDINGS.reduce((result, [flag, control]) => result.replace(flag, control), text);
}
