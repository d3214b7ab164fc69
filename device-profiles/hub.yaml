# What `hercules-edge hub` starts when it is given no profile. Extend it to add alerts, access rules or a model.
agent:
  name: Hub
  description: Where the agents register, send their records and share what they have learned.
