issuer: http://127.0.0.1:5556/dex
storage:
  type: memory
web:
  http: 0.0.0.0:5556
oauth2:
  skipApprovalScreen: true
staticClients:
  - id: fieldwork
    name: Fieldwork
    secretEnv: CLIENT_SECRET
    redirectURIs: ['http://127.0.0.1:7411/auth/callback']
enablePasswordDB: true
staticPasswords:
  - email: shop-dev@example.com
    userID: shop-dev
    username: shop-dev
    preferredUsername: shop-dev
    groups: [shop]
    # Every password is "fieldwork".
    hash: &password '$2b$10$hcMhymANWFMgqvmyduwcHeQVRtVPR74p8ArnFDDMqC2Mn4AsrKp.y'
  - email: shop-lead@example.com
    userID: shop-lead
    username: shop-lead
    preferredUsername: shop-lead
    groups: [shop]
    hash: *password
  - email: shop-viewer@example.com
    userID: shop-viewer
    username: shop-viewer
    preferredUsername: shop-viewer
    groups: [shop-viewers]
    hash: *password
  - email: payments-dev@example.com
    userID: payments-dev
    username: payments-dev
    preferredUsername: payments-dev
    groups: [payments]
    hash: *password
  - email: platform-admin@example.com
    userID: platform-admin
    username: platform-admin
    preferredUsername: platform-admin
    groups: [platform]
    hash: *password
