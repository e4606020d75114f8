// What identifies a customer in a chat log, as far as its shape tells. Names and street addresses have none.
import { PLACEHOLDERS, REDACTED } from "../secrets/redact";

/** Chinese and Japanese put no space before an address, so their letters are taken only if it has no others. */
const UNSPACED = String.raw`\u3040-\u9fff`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\d])`;
const EMAIL = new RegExp(
  String.raw`(?:${LETTER}(?:${LETTER}|[_.%+'-]){0,63}|[${UNSPACED}]{1,8})(?:[@＠]|%40| ?[[(]at[\])] ?)(?:[\p{L}\p{M}\d-]{1,63}(?:\.| ?[[(]dot[\])] ?)){1,8}(?:(?:(?![${UNSPACED}])\p{L}){2,24}|[${UNSPACED}]{2})`,
  "giu",
);
const AT_SIGN = /[@＠]|%40|[[(]at[\])]/i;

const IBAN =
  /\b[A-Z]{2}\d\d(?:[ \u00a0-]?[A-Z\d]{4})(?:[ \u00a0-]?(?=[A-Z]{0,3}\d)[A-Z\d]{4}){1,6}(?:[ \u00a0-]?\d[A-Z\d]{0,2})?\b/gi;
const NATIONAL_IDS = {
  "United States": String.raw`\d{3}-\d\d-\d{4}`,
  "United Kingdom": String.raw`[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]`,
  Spain: String.raw`(?:[XYZ]-?\d{7}|\d{8})-?[A-Z]`,
  Italy: String.raw`[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]`,
  Brazil: String.raw`\d{3}\.\d{3}\.\d{3}-\d\d`,
  Mexico: String.raw`[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d`,
  China: String.raw`\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]`,
  India: String.raw`[A-Z]{5}\d{4}[A-Z]`,
  Singapore: String.raw`[STFG]\d{7}[A-Z]`,
};
const NATIONAL_ID = new RegExp(String.raw`(?<![\w+-])(?:${Object.values(NATIONAL_IDS).join("|")})(?!\w|-\d)`, "g");
const NAMED_ID =
  /\b((?:passport|licen[cs]e|ssn|social security|national id|tax id)(?: number| no\.?)?(?: is|:)? #?)(?=[A-Z-]{0,4}\d{3})[A-Z\d-]{6,20}\b/gi;
const CARD_CODE = /\b((?:cv[vc]2?|pin|security code)(?: is|:)? ?)\d{3,6}\b/gi;

const DIGIT = "[\\d０-９٠-٩۰-۹]";
const GAP = String.raw`[ .()/\u00a0\u2007\u2009\u202f\u2010-\u2015－-]`;
const DATE = String.raw`(?:(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d|[0-3]?\d[-./][0-3]?\d[-./](?:19|20)\d\d)(?![-./]?\d)`;
/** A date or a time is matched first, so that it does not run together with the number beside it. */
const NUMBER = new RegExp(
  String.raw`(?<!\w|\w-)(?:(${DATE}|\d\d?:\d\d)|\+?\(?${DIGIT}(?:${GAP}{0,3}${DIGIT}){6,40}(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?(?!\w))`,
  "gi",
);
const IP_ADDRESS = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}$/;
const CARD = /^(?:[2-6]\d{3}\D?\d{4}\D?\d{4}\D?\d{4}|3[47]\d\d\D?\d{6}\D?\d{5})/;
const PHONE_BEFORE = /(?:phone|call|tel|mobile|cell|fax|whatsapp|text|reach|contact|my number|account)[^\d.]{0,20}$/i;
const AMOUNT_BEFORE =
  /(?:[$€£¥₹#]|\b(?:usd|eur|gbp|over|under|above|below|than|total|order|invoice|ticket)(?: number| no\.?| id)?(?: is| of|:)?) ?$/i;
const UNIT_AFTER =
  /^\s?(?:[$€£¥₹%円元]|(?:usd|eur|gbp|dollars|euros|pounds|yen|points|miles|units|items|rows|bytes)\b)/i;
const AMOUNT =
  /^(?:[1-9]\d{0,6}|[1-9]\d{0,5}000|[1-9]\d{0,3}0{6,9}|\d+\.\d\d?|\d{1,3}\.\d+|[1-9]\d?(?:[\s.]\d{3}){2}|[1-9]\d{0,2}(?:[\s.]\d{3}){1,2}[\s.]000|(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d|[1-9]\d*00 ?[-–] ?[1-9]\d*00|20\d\d[01]\d[0-3]\d)$/;

function replaceNumber(number: string, date: string | undefined, at: number, text: string): string {
  if (date) return number;
  if (CARD.test(number)) return PLACEHOLDERS.card;
  if (IP_ADDRESS.test(number) && !AMOUNT.test(number)) return PLACEHOLDERS.address;
  const [before, after] = [
    text.slice(Math.max(0, at - 30), at),
    text.slice(at + number.length, at + number.length + 10),
  ];
  if (UNIT_AFTER.test(after)) return number;
  if (/^[+(]/.test(number) || PHONE_BEFORE.test(before)) return PLACEHOLDERS.phone;
  return AMOUNT.test(number) || AMOUNT_BEFORE.test(before) ? number : PLACEHOLDERS.phone;
}

export function redactPersonalData(text: string): string {
  const redacted = AT_SIGN.test(text) ? text.replace(EMAIL, PLACEHOLDERS.email) : text;
  return redacted
    .replace(IBAN, (iban) => (iban.replace(/\D/g, "").length >= 10 ? PLACEHOLDERS.account : iban))
    .replace(NATIONAL_ID, PLACEHOLDERS.id)
    .replace(NAMED_ID, `$1${PLACEHOLDERS.id}`)
    .replace(CARD_CODE, `$1${REDACTED}`)
    .replace(NUMBER, replaceNumber);
}
