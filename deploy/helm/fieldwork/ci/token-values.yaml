# The cluster trusts the issuer itself, so the server's account gets no role.
image:
  repository: fieldwork
publicUrl: https://fieldwork.example.com
signIn:
  issuer: https://id.example.com
  scopes: [openid, email, profile, groups, offline_access]
cluster:
  identity: token
