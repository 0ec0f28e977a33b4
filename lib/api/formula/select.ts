import type { Result } from './format';
import { namedFrom, type Callback } from '../../program/callbacks';
import type { Planner } from './run';

export const selecting =
  (callback: Callback): Planner =>
  (formula, row, streamed) => {
    const { where, format, strings } = formula;
    const named = namedFrom(where, callback, row);
    const stored = named.map(([name, term]) =>
      formula.store(name, term, term.nullable || streamed),
    );
    const results = named.map(([name, { type, nullable }]): Result => ({
      name,
      type,
      nullable,
      parts: [],
    }));
    return {
      keep(outputs, rows) {
        results.forEach(({ parts }, i) => {
          if (parts.length === 1 && parts[0].rows === 0) parts.pop();
          if (rows > 0 || parts.length === 0) parts.push(formula.partOf(stored[i], outputs, rows));
        });
      },
      finish: (_, { model }) => format.table(where, results, strings, model),
    };
  };
