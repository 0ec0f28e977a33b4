'use strict';

// examples/billing in DuckDB's SQL. Its decimals divide as doubles, so amounts are counted in coins.

const path = require('node:path');

const [QUANTITY, MONEY, RATE] = ['DECIMAL(15, 3)', 'DECIMAL(15, 3)', 'DECIMAL(12, 6)'];
const TEXT = 'VARCHAR';
const FILES = {
  usage: { id: TEXT, customer: TEXT, meter: TEXT, quantity: QUANTITY, at: 'TIMESTAMP' },
  customers: { customer: TEXT, plan: TEXT, zone: TEXT, currency: TEXT, discount: MONEY },
  prices: { plan: TEXT, meter: TEXT, above: QUANTITY, price: RATE },
  rates: { currency: TEXT, since: 'DATE', perDollar: RATE },
  currencies: { currency: TEXT, coin: MONEY },
  meters: { meter: TEXT, category: TEXT },
  taxes: { category: TEXT, taxRate: RATE },
};

/** DuckDB is told all about a file, so that it need not sniff. Its threads share one by buffers. */
function reading(folder, name) {
  const file = path.join(folder, `${name}.csv`).replaceAll("'", "''");
  const columns = JSON.stringify(FILES[name]).replaceAll('"', "'");
  const options = `header = true, auto_detect = false, delim = ',', buffer_size = 4194304`;
  return `${name} AS (FROM read_csv('${file}', ${options}, columns = ${columns}))`;
}

// Neither is sure to keep an id's first event, as the example does. The copies here are all alike.
const WITHOUT_COPIES = ['SELECT DISTINCT ON (id) * FROM usage', 'SELECT DISTINCT * FROM usage'];

// A month in a zone takes DuckDB long, so it is asked only for the days on which zones can disagree.
const MONTH = `date_trunc('month', CASE WHEN day("at") BETWEEN 2 AND 27 THEN "at"
  ELSE make_timestamptz(epoch_us("at")) AT TIME ZONE zone END)::DATE`;

/** A number of coins as text. Each coin is so many `thousandths`. */
const money = (coins) => `((${coins}) * thousandths * 0.001)::VARCHAR`;

/** One row and column of JSON, as the example's result gives it. A bad row is dropped or doubled. */
const billingSql = (folder, events) => `
  WITH ${Object.keys(FILES).map((name) => reading(folder, name))},
  used AS (
    SELECT customer, ${MONTH} AS month, meter, sum(quantity)::${QUANTITY} AS quantity
    FROM (${events}) JOIN customers USING (customer) GROUP BY ALL
  ),
  tiers AS (
    SELECT *, lead(above, 1, 999999999999) OVER (PARTITION BY plan, meter ORDER BY above) AS below
    FROM prices
  ),
  priced AS (
    SELECT customer, month, meter, quantity, currency, discount,
      sum(greatest(least(quantity, below) - above, 0) * price)::DECIMAL(24, 9) AS dollars
    FROM used JOIN customers USING (customer) JOIN tiers USING (plan, meter) GROUP BY ALL
  ),
  coins AS (SELECT currency, (coin * 1000)::BIGINT AS thousandths FROM currencies),
  nets AS (
    SELECT priced.*, thousandths,
      (floor(dollars * perDollar * 2000)::BIGINT + thousandths) // (2 * thousandths) AS net
    FROM priced JOIN coins USING (currency)
    ASOF JOIN rates ON priced.currency = rates.currency AND month >= since
  ),
  totalled AS (
    SELECT *, (sum(net) OVER (PARTITION BY customer, month))::BIGINT AS total,
      least((discount * 1000)::BIGINT // thousandths, total) AS granted,
      granted * net // greatest(total, 1) AS share, granted * net % greatest(total, 1) AS remainder
    FROM nets
  ),
  allocated AS (
    SELECT *, share + (row_number() OVER invoice <= granted - sum(share) OVER invoice)::INT AS credit
    FROM totalled WINDOW invoice AS (
      PARTITION BY customer, month ORDER BY remainder DESC, meter
      ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
  ),
  lines AS MATERIALIZED (
    SELECT *, round((net - credit) * taxRate)::BIGINT AS tax
    FROM allocated JOIN meters USING (meter) JOIN taxes USING (category)
  ),
  invoices AS (
    SELECT customer, month, currency, ${money('sum(net - credit + tax)::BIGINT')} AS due
    FROM lines GROUP BY customer, month, currency, thousandths
  )
  SELECT to_json({
    invoices: (SELECT list(invoices ORDER BY customer, month) FROM invoices),
    lines: (SELECT list({
      customer: customer, month: month, meter: meter, quantity: quantity::VARCHAR, currency: currency,
      net: ${money('net')}, discount: ${money('credit')}, tax: ${money('tax')}
    } ORDER BY customer, month, meter) FROM lines)
  })`;

const billingForms = (folder) => WITHOUT_COPIES.map((events) => billingSql(folder, events));

module.exports = { billingForms };
