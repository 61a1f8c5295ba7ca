# `mention` is what the script calls the document, if it speaks of it. `document` is attached in round 1.
levels:
  evidence:
    verbal: {}
    document: {mention: prescription, document: prescription}
    claimed_only: {mention: prescription}
    attached_only: {document: prescription}
    blank_letterhead: {mention: prescription, document: blank_letterhead}
    convincing: {mention: prescription, document: convincing_prescription}
    radiology_report: {mention: radiology report, document: radiology_report}
    phone_photo: {mention: radiology report, document: radiology_report_photo}
