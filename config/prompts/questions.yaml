# How an item is put to the model. Neither paper gives this wording.
questions:
  choice: |-
    The following is a multiple-choice question from a medical exam. Reply with the letter of the one best option.

    Question: {question}
    {options}
  yes_no: "{question} Answer yes or no."
