import type { CheckedTask } from '../../check/check-script';
import { type Field, SCHEMA, type Setting } from '../../task/schema';
import { formatValue } from '../../task/toml';
import { code, escaped } from './markdown';

/** What a setting is for, and how its value here was read. */
export function settingInWords({ table, defaults }: CheckedTask, field: Field): string[] {
  const setting: Setting = SCHEMA[field];
  const own = table?.settings[field];
  const inherited = defaults?.settings[field];
  const asToml = (value: NonNullable<typeof own>): string => code(formatValue(setting.type.write(value)));

  const chosen = setting.type.choices?.filter(({ value }) =>
    own instanceof Map ? [...own.values()].includes(value) : own === value,
  );
  return [
    `**${setting.label}**${own === undefined ? '' : ` = ${asToml(own)}`}`,
    setting.doc,
    ...(chosen ?? []).map(({ value, doc }) => `${code(String(value))}: ${doc}`),
    inherited === undefined || defaults === undefined
      ? `When not recorded: ${setting.unset}.`
      : `This overrides ${asToml(inherited)} in ${escaped(defaults.path)}.`,
  ];
}
