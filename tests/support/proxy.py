"""LiteLLM's side of the guardrail contract."""

import secrets


class Proxy:
    """One call through a LiteLLM proxy, as its guardrail sees it."""

    def __init__(self, api, messages, user=None, conversation=None):
        self._api, self._common = api, {"litellm_call_id": secrets.token_hex(), "model": "big"}
        self._common["request_data"] = {"user_api_key_end_user_id": user}
        self._common["request_headers"] = conversation and {"X-LiteLLM-Session-Id": conversation}
        self.before = self._send(input_type="request", structured_messages=messages)

    def after(self, reply):
        return self._send(input_type="response", texts=[reply]).get("texts", [reply])[0]

    def _send(self, **fields):
        answer = self._api.post("/beta/litellm_basic_guardrail_api", json=self._common | fields)
        return answer.raise_for_status().json()
