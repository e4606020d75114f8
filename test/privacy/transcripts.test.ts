import { describe, expect, test } from "vitest";
import { holdsPlaceholder } from "../../src/secrets/redact";
import { redactPrivate, touchesSecrets } from "../../src/transcripts/privacy";
import { cases, DIGITS, hex, PASSWORDS, random } from "./made-up";

describe("any transcript", () => {
  test.each(
    cases(`
      HOST=§⏎COLOUR=§⏎THING=§
      cat: no such file⏎# Mail⏎SENDER=§⏎⏎export RELAY=§⏎exit 1
      host=§⏎thing=§
      1→HOST=§⏎     2→THING=§
      .env:3:HOST=§⏎.env.local:4:THING=§
      +HOST=§⏎-THING=§
      HOST = §⏎THING = §
    `),
  )("loses every value of the dump %j", (form) => {
    for (const value of [PASSWORDS.word, '"two words"', "a@b.example # note", '"first\nsecond"'])
      expect(redactPrivate(form.replaceAll("§", value), false)).toBe(form.replaceAll("§", "[redacted]"));
  });

  test("loses a value with spaces from a dump, also with Windows line ends", () => {
    expect(redactPrivate("A_B=one\r\nC_D=two words\r\nE_F=1", false)).toBe(
      "A_B=[redacted]\r\nC_D=[redacted]\r\nE_F=[redacted]",
    );
  });

  test("loses a lone variable that looks like a password", () => {
    expect(redactPrivate(`THING=${PASSWORDS.mixed}`, false)).toBe("THING=[redacted]");
  });

  test.each([
    ["hex", hex(32)],
    ["long hex", hex(64)],
    ["mixed", random(32)],
    ["lower case", random(32, `abcdefghijklmnopqrstuvwxyz${DIGITS}`)],
    ["base64", `${random(13)}/${random(7)}+${random(18)}==`],
    ["base64url", `${random(13)}-${random(14)}_${random(14)}`],
  ])("loses a random string: %s", (_, value) =>
    expect(redactPrivate(`try ${value} now`, false)).toBe("try [redacted] now"),
  );

  test("keeps the owner's own addresses and numbers", () => {
    const text = "Write to help@acme.example or call 415-555-0199 about orders over 1000000.";
    expect(redactPrivate(text, false)).toBe(text);
  });
});

describe("a chat log", () => {
  const PERSONAL = {
    "[email]": [
      "josé@example.com",
      "jose\u0301@example.com",
      "o'neil+a@mail.example.co.uk",
      "иван@пример.рф",
      "jo%40example.com",
      "jo [at] example [dot] com",
    ],
    "[phone]": [
      ...[
        "415-555-0199x12",
        "415-555-0199 ext. 12",
        "(415) 555-0199",
        "+1 (415) 555-0100",
        "415.555.0199",
        "4155550199",
        "13800138000",
        "555-0199",
      ],
      ...["+33\u00a06\u00a039\u00a098\u00a012\u00a034", "06\u202f39\u202f98\u202f12\u202f34", "415\u2011555\u20110199"],
      ...["+44 20 7946 0000", "030/23125000", "06.39.98.12.34", "０９０－１２３４－５６７８"],
    ],
    "[account number]": [
      ["DE89", "3704", "0044", "0532", "0130", "00"],
      ["GB29", "NWBK", "6016", "1331", "9268", "19"],
      ["nl91", "abna", "0417", "1643", "00"],
    ].flatMap((groups) => ["", " ", "\u00a0"].map((gap) => groups.join(gap))),
    "[card number]": [
      ["4111", "1111", "1111", "1111"],
      ["3782", "822463", "10005"],
    ].flatMap((groups) => ["", " ", "-"].map((gap) => groups.join(gap))),
    "[id number]": [
      "000-12-3456",
      "QQ 12 34 56 C",
      "00000000T",
      "X0000000T",
      "RSSMRA85T10A562S",
      "000.111.222-33",
      "00000019900101123X",
      "ABCDE1234F",
      "S0000001I",
    ],
    "[ip address]": ["203.0.113.42"],
  };

  test.each(Object.entries(PERSONAL).flatMap(([placeholder, values]) => values.map((value) => [value, placeholder])))(
    "loses %j",
    (value, placeholder) => {
      for (const form of ["It is §, thanks.", "我的是§谢谢", "On 2020-01-02 § changed"])
        expect(redactPrivate(form.replace("§", value), true)).toBe(form.replace("§", placeholder));
      expect(holdsPlaceholder(placeholder)).toBe(true);
    },
  );

  test.each([
    ["call me on 5550199", "call me on [phone]"],
    ["my passport number is C01234567", "my passport number is [id number]"],
    ["CVV: 123", "CVV: [redacted]"],
  ])("%j is told by the words before it", (text, redacted) => expect(redactPrivate(text, true)).toBe(redacted));

  test.each(
    cases(`
      on 2020-01-02 at 10:30
      2024-05-15T10:30:00Z
      on 15.05.2024 or 5/15/2024
      2024-05-15 - 2024-05-20
      from 2019-2023
      on 20240515
      orders over 1000000
      a limit of 25000000
      $1,234,567.89
      it costs 12345.67
      1.234.567,89 €
      1 250 000 a year
      between 1000-2000
      I have 12345678 points
      order #123456789
      flight HAT123 with gift_card_1234567
      pin react@19.0.1
    `),
  )("keeps %j", (text) => expect(redactPrivate(text, true)).toBe(text));
});

test.each([
  ...cases(`
    cat .env; exit 1
    source prod.env
    cat ~/.aws/credentials
    cat ~/.ssh/id_ecdsa
    cat ~/.pgpass
    printenv
    env | grep KEY
    gh auth token
    kubectl get secret db -o yaml
  `).map((action) => [action, true] as const),
  ...["grep process.env src", "env CI=1 npm test", "python -m venv env2", "npm test"].map(
    (action) => [action, false] as const,
  ),
])("%j may print secrets: %s", (action, touches) => expect(touchesSecrets(action)).toBe(touches));
