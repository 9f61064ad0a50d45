/** An amount in minor units, as a person reads it. Whole amounts drop their decimals unless `exact`. */
export function money(minor, { decimals }, language = "en", exact = false) {
  const digits = exact || minor % 10 ** decimals ? decimals : 0;
  const format = new Intl.NumberFormat(language, { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return format.format(`${minor}e-${decimals}`); // as text, so no float comes into it
}

const SIGNS_IN_FRONT = /[$£¥￥₩₱₹₺฿]$/; // `money.py` has the same

/** The same with its currency, for an amount that is not negative. */
export function withCurrency(minor, terms, language = "en") {
  const [amount, sign] = [money(minor, terms, language), terms.currency];
  return SIGNS_IN_FRONT.test(sign) ? sign + amount : `${amount}\u00a0${sign}`.trim();
}

/** The two ends of a range. A currency that follows its amount is given once. */
export function ends(least, most, terms, language = "en") {
  const first = SIGNS_IN_FRONT.test(terms.currency) ? withCurrency : money;
  return [first(least, terms, language), withCurrency(most, terms, language)];
}

/** The minor units of an amount that is typed as the console shows them. Throws if it could be read two ways. */
export function minorUnits(text, { decimals }) {
  const [, whole, part = ""] = text.normalize("NFKC").trim().match(/^(\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:\.(\d*))?$/) || [];
  if (!whole || part.length > decimals) {
    throw new Error(`Write the amount like ${money(1250 * 10 ** decimals, { decimals }, "en", true)}.`);
  }
  return Number(whole.replace(/[, ]/g, "") + part.padEnd(decimals, "0"));
}
