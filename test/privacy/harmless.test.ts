import { expect, test } from "vitest";
import { holdsSecret } from "../../src/secrets/redact";
import { redactPrivate } from "../../src/transcripts/privacy";
import { cases, hex, uuid } from "./made-up";

const COMMANDS = String.raw`
  POSTGRES_PASSWORD=postgres docker compose up
  MYSQL_ROOT_PASSWORD=root make db
  API_KEY=test-key npm test
  OPENAI_API_KEY=dummy pytest
  NODE_ENV=test
  CGO_ENABLED=0
  GOOS=linux⏎CGO_ENABLED=0
  export PYTHONPATH=src
  RUST_LOG=my_crate=debug
  AWS_REGION=us-east-1
  docker pull node@sha256:${hex(64)}
  PYTHON_VERSION=3.12.1
  NODE_OPTIONS=--max-old-space-size=4096
  API_URL=http://localhost:3000/v1
  PWD=/Users/me/shop2
  SORT_KEY=created_at
  TOKEN_URL=https://example.com/oauth2/token
  PASSWORD_MIN_LENGTH=12
  DB_PASSWORD_FILE=/run/db
  SSH_KEY=~/.ssh/deploy
  GITHUB_TOKEN=$(gh auth token) make release
  mkdir -p src
  ssh -p2222 host
  docker run -u 1000:1000 image
  docker run -u node:node -p 8080:80 image
  docker run --name mysql -p3306:3306 mysql
  docker run --name mongo -p 27017:27017 mongo
  mysql -u root -p shop
  mysql -u root -p"$DB_PASSWORD" && mkdir -pv out
  mysql -P3306 -h db; cp -pr a b
  curl -u "$USER:$TOKEN" example.com
  curl -u user:password example.com
  curl example.com | sort -u a:b12
  echo "$TOKEN" | docker login --password-stdin -u me
  redis-cli -p 6380 ping
  sshpass -e ssh -p2222 host
  git push -u origin feature/PROJ-1234-rotate-api-keys
  git checkout -b sk-1234-fix-login-redirect-loop
  git switch xai-provider-integration-tests
  gh workflow run pypi-publish-release-workflow-v2
  go test -run TestParseHTTP2Frame_WithV1Header_Returns404
  go test -run TestE2E_Scenario3_MultipleGranularCommits
  --- PASS: TestE2E_AutoCommitStrategy (13.48s)
  pytest tests/test_oauth2_flow.py::test_sha256_digest_of_utf8_body
  ssh-keygen -t ed25519 -C deploy
  kubectl create secret generic db-credentials-v2
  docker build --secret id=npmrc,src=.npmrc .
  claude --session-id ${uuid()}
`;

const CODE = String.raw`
  max_tokens=100000
  max_token: 128000
  eos_token="<|endoftext|>"
  Set API_KEY=$API_KEY, or API_KEY=<your key>.
  Pass access_token=access_token to every call.
  connect(user=user, password=pw)
  password = getpass()
  password: z.string().min(8),
  password: string;
  password: SecretStr
  token = request.headers.get("x")
  apiKey: process.env.OPENAI_API_KEY,
  api_key=os.environ["API_KEY"]
  const token = oauth2.accessToken
  apiKey = posthogAPIKey
  token: ${"$"}{{ secrets.GITHUB_TOKEN }}
  password: "{{ vault_password }}"
  password: !Ref DbPassword
  privateKey: Uint8Array
  password:⏎  oauth2Ref: db
  secrets: inherit
  id-token: write
  persist-credentials: false
  credentials: "same-origin"
  "password": "Enter your password"
  "password": ""
  password: ********
  <input type="password" autocomplete="new-password">
  <li key={item.id}>
  key: node-modules-v2-linux
  {"token": "identifier"}
  Authorization: Bearer <token>
  Authorization: Bearer $TOKEN
  Authorization: Bearer YOUR_API_KEY
  Set-Cookie: theme=dark; Max-Age=31536000
  postgres://postgres:postgres@localhost:5432/test
  postgres://user:${"$"}{DB_PASSWORD}@db/app
  http://localhost:5173/@vite/client
  git@github.com:acme/shop.git
  ghp_${"x".repeat(36)}
  ANTHROPIC_API_KEY=sk-ant-...
  xoxb-your-bot-token-goes-here
  src/components/OAuth2/APIKeyForm/UserIDField.tsx
  20240115123045_AddUserIdToOrdersV2
  {"session_id": "${uuid()}"}
`;

const PROSE = String.raw`
  Never commit credentials.
  Use sk-learn-style-estimators-everywhere.
  Run ´npm_config_registry_url_for_everything´ checks at commit ${hex(40)}.
  ${hex(40)}
  https://github.com/Acme/Shop/commit/${hex(40)}
  https://github.com/acme/shop/blob/${hex(40)}/README.md#L10
  uses: actions/checkout@${hex(40)}
  The token is RS256-signed
  The token is base64-encoded, and the password is sha256-hashed.
  The token is 32-byte random data.
  The password is required.
  The password is wrong.
  The password is hashed with argon2id.
  The password is 12+ characters long.
  The password is in 1Password.
  The password for staging is stored in Vault.
  The API key is optional, and the secret is rotated monthly.
  The API key is ´OPENAI_API_KEY´.
  Password: at least twelve characters.
  Reset the password to continue working.
  Send the token to https://example.com/v2/verify.
  Never pass --password on the command line.
  Use the --password flag only in tests.
  Set ´PASSWORD=´ and ´USER=´ in the file.
  Use Bearer authentication everywhere.
  Basic internationalization comes first.
  Authorization: required for every route.
  All tests must pass: unit, e2e and lint.
  First pass: refactor.
  Keep the token under 100000 characters.
  The primary key is user_id.
  Users are identified by email.
  Reject files that begin with ´-----BEGIN RSA PRIVATE KEY-----´.
  See password-reset.ts for the flow.
  Design token: ´--color-primary-500´
  Das Passwort ist erforderlich.
  密码是必填的。
  不要提交密码或密钥。
`;

test.each([COMMANDS, CODE, PROSE].flatMap(cases))("%j is no secret", (text) => {
  expect(redactPrivate(text, false)).toBe(text);
  expect(holdsSecret(text)).toBe(false);
});
