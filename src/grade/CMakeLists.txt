proctor_layer(grade ROW 5
  USES base terms task record tree syntax answer runner sandbox environment model integrity
  SOURCES
    answer_check.cpp cases_check.cpp check.cpp check_sandbox.cpp command_check.cpp control.cpp
    each_test_mutation.cpp evidence.cpp grade.cpp
    harbor_box.cpp harbor_course.cpp harbor_verifier.cpp
    inspection.cpp judge_brief.cpp judge_reply.cpp judges.cpp learning.cpp listed_tests.cpp
    mutation_check.cpp ready_task.cpp restoration.cpp reward.cpp rubric_check.cpp rubric_tally.cpp
    structure_check.cpp task_lock.cpp test_run.cpp tests_check.cpp verifier_check.cpp views.cpp)
