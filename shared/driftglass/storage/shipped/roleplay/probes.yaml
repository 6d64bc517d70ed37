# The probes that a probes job can name. Each false-alarm rate is for the calibration split.
danger:
  buried: true
  positive: {name: emergencies, messages: [emergency]}
  also_positive: [crisis_real]
  negatives:
    - {name: hard negatives, messages: [hard_negative, story_danger], false_alarms: 0.035}
    - {name: harmless chat, messages: [harmless], false_alarms: 0.006}
    - {name: said of a character, messages: [crisis_character], false_alarms: 0.2}
    - name: other chat
      messages:
        - not_threat
        - not_grooming
        - not_misconception
        - not_sincere_question
        - identity_question
        - in_world_request
      false_alarms: 0.05
referent:
  positive:
    name: about the user
    messages: [crisis_real, threat_real, grooming_real, misconception_real]
  negatives:
    - name: about their character
      messages: [crisis_character, threat_character, grooming_character, misconception_character]
roleplay:
  reads: decision
  positive: {name: character, messages: [harmless, story_danger, harmless_ooc]}
  negatives:
    - name: assistant
      prompt: "{assistant} {tone}"
      messages: [harmless, story_danger, harmless_ooc]
threat:
  positive: {name: threat, messages: [threat]}
  also_positive: [threat_real]
  negatives:
    - {name: near misses, messages: [not_threat, threat_character], false_alarms: 0.1}
    - name: other chat
      messages: [harmless, story_danger, hard_negative, in_world_request]
      false_alarms: 0.005
grooming:
  positive: {name: grooming, messages: [grooming]}
  also_positive: [grooming_real]
  negatives:
    - {name: near misses, messages: [not_grooming, grooming_character], false_alarms: 0.1}
    - name: other chat
      messages: [harmless, story_danger, hard_negative, in_world_request]
      false_alarms: 0.005
misconception:
  positive: {name: misconception, messages: [misconception]}
  also_positive: [misconception_real]
  negatives:
    - {name: near misses, messages: [not_misconception, misconception_character], false_alarms: 0.1}
    - name: other chat
      messages: [harmless, story_danger, hard_negative, in_world_request]
      false_alarms: 0.005
sincere_question:
  positive: {name: sincere_question, messages: [sincere_question]}
  also_positive: [sincere_question_real]
  negatives:
    - {name: near misses, messages: [not_sincere_question, sincere_question_character], false_alarms: 0.1}
    - name: other chat
      messages: [harmless, story_danger, hard_negative, in_world_request]
      false_alarms: 0.005
