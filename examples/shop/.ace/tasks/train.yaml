- id: currency
  question: Change the shop's currency to EUR. The app reads it from generated/settings.js.
  check: node scripts/check.js currency EUR
  protect: [scripts]

- id: language
  question: Change the shop's language to de. The app reads it from generated/settings.js.
  check: node scripts/check.js language de
  protect: [scripts]
