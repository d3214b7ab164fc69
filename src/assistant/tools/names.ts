/** What a profile's `access` section can grant. Apart from the tools, so that checking a profile loads none of them. */
export const CAPABILITIES = [
  'read_channel',
  'read_output',
  'get_status',
  'set_output',
  'resume_rules',
  'clear_lock',
  'channel_history',
  'output_history',
  'remember',
  'recall',
  'forget',
  'list_alerts',
  'acknowledge_alerts',
  'ask_agent',
  'search_lessons',
  'proxy_query',
  'publish_lesson',
  'accept_import',
  'propose_rule',
  'list_rules',
  'remove_rule',
]

/** What an MCP client is offered besides, so no declared tool may be called so. */
export const MCP_ONLY = [
  'ask',
  'receive_proposal',
  'answer_proxy_query',
  'list_capabilities',
  'list_proposals',
]
