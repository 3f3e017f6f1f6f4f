from sizer.judge.findings import finding
from sizer.physics.policy import Condition
from sizer.physics.rules.rule import Check


def test_a_tiny_limit_does_not_read_as_none():
    found = finding(Check("rebuild_time", 0.17, 0.001), Condition(1))
    assert "0.17 hours against a limit of 0.001 hours" in found.detail


def test_a_tiny_share_is_told_from_its_limit():
    found = finding(Check("network", 0.00031, 0.000001), Condition(1))
    assert "0.031% against a limit of 0.0001%, over by 0.031 points" in found.detail
