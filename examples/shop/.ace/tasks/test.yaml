- id: country
  question: Change the shop's country to DE. The app reads it from generated/settings.js.
  check: node scripts/check.js country DE
  protect: [scripts]

- id: theme
  question: Change the shop's theme to dark. The app reads it from generated/settings.js.
  check: node scripts/check.js theme dark
  protect: [scripts]

- id: carrier
  question: Change the shop's carrier to courier. The app reads it from generated/settings.js.
  check: node scripts/check.js carrier courier
  protect: [scripts]

- id: unit
  question: Change the shop's unit to cm. The app reads it from generated/settings.js.
  check: node scripts/check.js unit cm
  protect: [scripts]

- id: timezone
  question: Change the shop's timezone to CET. The app reads it from generated/settings.js.
  check: node scripts/check.js timezone CET
  protect: [scripts]

- id: sorting
  question: Change the shop's sorting to price. The app reads it from generated/settings.js.
  check: node scripts/check.js sorting price
  protect: [scripts]

- id: layout
  question: Change the shop's layout to list. The app reads it from generated/settings.js.
  check: node scripts/check.js layout list
  protect: [scripts]

- id: checkout
  question: Change the shop's checkout to account. The app reads it from generated/settings.js.
  check: node scripts/check.js checkout account
  protect: [scripts]
