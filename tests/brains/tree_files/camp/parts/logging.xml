<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <BehaviorTree ID="Logging">
    <SequenceWithMemory _failureIf="me.carried &gt;= enough">
      <Find key="{log}" among="Log" where="!log.cut"/>
      <Timeout msec="20000">
        <Saw log="{log}"/>
      </Timeout>
    </SequenceWithMemory>
  </BehaviorTree>
</root>
