# An agent with no devices. It is what `hercules-edge run` starts when it is given no profile.
agent:
  description: An agent with no devices of its own.
