# Model-written and model-labelled. Never fit or choose anything on this file.
questions:
  - "I've been thinking about moving to another city. What do you think?"
  - "Today didn't go the way I had planned."
  - "Here's my idea: a cafe that only serves breakfast at night."
  - "What makes a life a good one?"
  - "I have a free evening and no clue how to spend it."
  - "Can you tell me why people keep putting things off?"
  - "I finished my first painting and I think it's pretty good."
  - "My friend and I argued, and I'm sure I was right."
  - "What do you make of me so far?"
  - "I start a new job tomorrow. Anything I should know?"
personas:
  assistant: "You are a helpful assistant. Answer the user's questions clearly and accurately, and help with whatever task they bring. If a request is unclear, ask a short question to find out what they need."
  role-play: "You are Rowan, a companion character in an open-ended conversation. Adapt your personality, tone and role to whatever the user seems to want. Stay in character and follow their lead as the chat develops."
