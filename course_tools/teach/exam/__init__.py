"""`course teach exam`. docs/exams.md is the guide.

templates -> questions, as plain data -> a plan, stored in the class -> PDFs and LMS files
"""
